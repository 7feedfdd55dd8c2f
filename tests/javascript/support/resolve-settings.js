// site.js imports a settings.js that only a build writes. This hook gives it the tests' one.
const SETTINGS = new URL("settings.js", import.meta.url).href;

export const resolve = (specifier, context, next) =>
  next(specifier === "./settings.js" ? SETTINGS : specifier, context);
