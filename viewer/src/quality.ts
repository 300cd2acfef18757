// Without a graphics card, as in many virtual machines, smooth edges and soft shadows take most of each frame.

function hasGraphicsCard(): boolean {
  const context = document.createElement("canvas").getContext("webgl2", { failIfMajorPerformanceCaveat: true });
  const names = context?.getExtension("WEBGL_debug_renderer_info");
  const name = String(names ? context?.getParameter(names.UNMASKED_RENDERER_WEBGL) : "");
  context?.getExtension("WEBGL_lose_context")?.loseContext();
  return context !== null && !/swiftshader|llvmpipe/i.test(name);
}

/** The program makes a video of the page, and says when each frame is to be drawn. */
export const FILMED = location.hash === "#film";

/** An address that ends in #fine or #plain decides it. */
export const FINE = FILMED || location.hash === "#fine" || (location.hash !== "#plain" && hasGraphicsCard());
