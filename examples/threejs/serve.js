// node serve.js [PACK_FOLDER] [PORT] [EXPORT_FOLDER]: serves this folder to this machine only,
// with the pack as /pack/ and the export as /keeper/. Any other static server will do as well.
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".json": "application/json",
  ".mjs": "text/javascript",
};
const here = fileURLToPath(new URL(".", import.meta.url));
const [pack = join(here, "pack"), port = "8000", keeper = join(here, "keeper")] = process.argv.slice(2);
const mounted = new Map(Object.entries({ pack, keeper }));
const onlyPack = () => existsSync(join(pack, "keeper.json")) && !existsSync(join(keeper, "keeper.bin"));

const server = createServer(async (request, response) => {
  try {
    const { pathname } = new URL(request.url, "http://127.0.0.1"); // Parsing resolves any "..".
    const path = pathname !== "/" ? pathname : onlyPack() ? "/pack.html" : "/index.html";
    const [, first, ...rest] = path.split("/");
    const body = await readFile(join(mounted.get(first) ?? join(here, first), ...rest));
    response.writeHead(200, { "Content-Type": TYPES[extname(path)] ?? "application/octet-stream" }).end(body);
  } catch {
    response.writeHead(404).end();
  }
});
server.on("error", error => {
  console.error(`Cannot listen on port ${port} (${error.code}). Name another: node serve.js pack 8001`);
  process.exit(2);
});
server.listen(Number(port), "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}/`));
