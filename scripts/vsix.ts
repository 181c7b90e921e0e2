// Packs the VS Code extension. A .vsix is a zip with two XML files beside the extension's folder.
import { build } from 'esbuild';
import { zipSync } from 'fflate';
import { readFileSync, writeFileSync } from 'node:fs';

const CONTENT_TYPES = {
  json: 'application/json',
  cjs: 'application/javascript',
  png: 'image/png',
  txt: 'text/plain',
  vsixmanifest: 'text/xml',
};

const readJson = (path: string) => JSON.parse(readFileSync(path, 'utf8'));
const xml = (text: string) => Buffer.from(`<?xml version="1.0" encoding="utf-8"?>\n${text}\n`);

export async function packExtension(output: string): Promise<void> {
  const { version } = readJson('package.json');
  const manifest = { ...readJson('editors/vscode/manifest.json'), version };
  const { name, publisher, displayName, description, engines } = manifest;
  const { outputFiles } = await build({
    entryPoints: ['editors/vscode/extension.ts'],
    bundle: true,
    external: ['vscode'],
    platform: 'node',
    target: 'node18',
    write: false,
  });
  const types = Object.entries(CONTENT_TYPES).map(
    ([extension, type]) => `<Default Extension=".${extension}" ContentType="${type}"/>`,
  );
  const files = {
    '[Content_Types].xml': xml(
      `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">${types.join('')}</Types>`,
    ),
    'extension.vsixmanifest':
      xml(`<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="${name}" Version="${version}" Publisher="${publisher}"/>
    <DisplayName>${displayName}</DisplayName>
    <Description>${description}</Description>
    <Properties><Property Id="Microsoft.VisualStudio.Code.Engine" Value="${engines.vscode}"/></Properties>
  </Metadata>
  <Installation><InstallationTarget Id="Microsoft.VisualStudio.Code"/></Installation>
  <Dependencies/>
  <Assets><Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json" Addressable="true"/></Assets>
</PackageManifest>`),
    'extension/package.json': Buffer.from(JSON.stringify(manifest, null, 2)),
    'extension/extension.cjs': outputFiles[0]!.contents,
    'extension/icon.png': readFileSync('assets/icon.png'),
    'extension/LICENSE.txt': readFileSync('LICENSE'),
  };
  writeFileSync(output, zipSync(files));
}
