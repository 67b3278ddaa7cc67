// The one script that stands in a page as text. It unpacks and runs the others, which the page's policy knows by their hash.

(async () => {
  const packed = /** @type {HTMLElement} */ (document.getElementById("script")), script = document.createElement("script");
  const bytes = Uint8Array.from(atob(packed.textContent ?? ""), letter => letter.charCodeAt(0));
  const text = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  script.text = Reflect.get(window, "trustedTypes")?.createPolicy("packed", {createScript: () => text}).createScript("") ?? text;
  packed.replaceWith(script);
  script.remove();
})();
