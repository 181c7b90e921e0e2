# Read by scripts/package.ts, which adds the launcher and makes the deb.
appId: dev.gdb-driver.app
productName: gdb-driver
directories:
  buildResources: assets
files:
  - dist/*.cjs
  - dist/catalog.json
  - dist/gdb-driver.vsix
  - dist/renderer
  - plugin
  - profiles
  - examples
  - assets/icon.png
  - '!**/__pycache__'
  - '!node_modules/node-pty/{prebuilds,third_party,deps}'
# gdb, lldb and Python read the package's files, and know nothing of asar archives.
asar: false
# node-pty is N-API, so the build for Node also loads in Electron.
npmRebuild: false
toolsets:
  # The default runtime needs libfuse2, which Ubuntu no longer installs.
  appimage: 1.0.3
linux:
  executableName: gdb-driver
  icon: assets/icon.png
  category: Development
  synopsis: A desktop debugger on a real, live gdb
  desktop:
    entry:
      GenericName: Debugger
      Categories: Development;Debugger;
      Keywords: gdb;debugger;debug;
      StartupWMClass: gdb-driver
