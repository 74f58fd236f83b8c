import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename } from 'node:path';
import { packTar } from 'modern-tar/fs';

/** An npm registry on loopback that offers every package installed in this checkout, build tools included. */
export async function serveRegistry() {
  const lock = JSON.parse(readFileSync('package-lock.json', 'utf8'));
  const installed = Object.keys(lock.packages).filter((folder) => folder && existsSync(folder));

  const server = createServer((request, response) => {
    const asked = decodeURIComponent(request.url!.slice(1));
    const packed = installed.find((folder) => asked === `${folder}.tar`);
    if (packed) {
      const map = (header) => ({ ...header, name: `package/${header.name}` });
      packTar(packed, { map, filter: (path) => basename(path) !== 'node_modules' }).pipe(response);
      return;
    }
    const versions = installed
      .filter((folder) => folder.split('node_modules/').at(-1) === asked)
      .map((folder) => ({
        ...JSON.parse(readFileSync(`${folder}/package.json`, 'utf8')),
        dist: { tarball: `${url}${folder}.tar` },
      }));
    response.writeHead(versions.length > 0 ? 200 : 404, { 'Content-Type': 'application/json' });
    response.end(
      JSON.stringify({
        name: asked,
        versions: Object.fromEntries(versions.map((one) => [one.version, one])),
      }),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  return { url, stop: () => server.close().closeAllConnections() };
}
