// Finds the element with an id, and calls each script with it and with the script's own data.
// Lines are joined before this is sent, so every statement ends with a semicolon and comments have their own lines.
async (id, ...calls) => {
  // A front end may move a script away from its output, or show one output twice.
  const root = document.currentScript?.getRootNode() ?? document;
  const free = scope => [...scope.querySelectorAll('#' + id)].find(element => !element.tnkitTaken);
  const host = free(root) ?? free(document);
  if (!host) return;
  host.tnkitTaken = true;
  const unpack = packed => {
    const bytes = Uint8Array.from(atob(packed), c => c.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip')));
  };
  for (const [script, packed] of calls) await script(host, await unpack(packed).json(), unpack);
}
