// node serve.js [PACK_FOLDER] [PORT]: serves this folder, and the pack as /pack/, to this machine only.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".json": "application/json" };
const here = fileURLToPath(new URL(".", import.meta.url));
const [pack = join(here, "pack"), port = "8000"] = process.argv.slice(2);

const server = createServer(async (request, response) => {
  try {
    const { pathname } = new URL(request.url, "http://127.0.0.1"); // Parsing resolves any "..".
    const path = pathname === "/" ? "/index.html" : pathname;
    const body = await readFile(path.startsWith("/pack/") ? join(pack, path.slice(6)) : join(here, path));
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
