appId: dev.gdb-driver.app
productName: gdb-driver
directories:
  output: release
  buildResources: assets
files:
  - dist/*.cjs
  - dist/catalog.json
  - dist/renderer
  - plugin
  - profiles
  - examples
  - assets/icon.png
  - '!**/__pycache__'
# gdb, tmux and the helper processes read these, and know nothing of asar archives. A helper finds
# its packages beside itself, so they come out too.
asarUnpack:
  - dist/*.cjs
  - dist/catalog.json
  - plugin/**
  - profiles/**
  - examples/**
  - assets/**
  - node_modules/**
# node-pty is N-API, so the build for Node also loads in Electron.
npmRebuild: false
linux:
  target: [AppImage, deb]
  executableName: gdb-driver
  icon: assets/icon.png
  # A path, where the default would pass a URL.
  executableArgs: ['%f']
  category: Development
  synopsis: A desktop debugger on a real, live gdb
  maintainer: The gdb-driver authors
  desktop:
    entry:
      GenericName: Debugger
      Categories: Development;Debugger;
      Keywords: gdb;debugger;debug;
      StartupWMClass: gdb-driver
deb:
  recommends: [gdb, tmux]
