// Runs before each test file. Node 18 can register a hook only from a module other than the hook's.
import { register } from "node:module";

register("./resolve-settings.js", import.meta.url);
