import { Model } from "../../client/emitter.js";
import { Memory } from "../../ui/memory.js";

export interface Place {
  session?: string;
  message?: string;
}

/** The page's address: `#session=KEY&message=ID`, and a `token` that is taken out of it at once. */
export class Address extends Model {
  place: Place = {};
  token?: string;
  readonly #memory = Memory.ofBrowser(location.pathname);

  constructor() {
    super();
    this.token = this.#memory.read("token");
    this.#read();
    window.addEventListener("hashchange", () => this.#read());
  }

  static hrefOf({ session, message }: Place): string {
    const fields = new URLSearchParams({
      ...(session && { session }),
      ...(message && { message }),
    });
    return new URL(`#${fields}`.replaceAll("%3A", ":"), location.href).href.replace(/#$/, "");
  }

  go(place: Place, how: "pushState" | "replaceState" = "pushState"): void {
    history[how](null, "", Address.hrefOf(place));
    this.place = place;
    this.changed();
  }

  /** Takes a token, or a whole address that holds one. */
  signIn(text: string): void {
    this.token = fieldsOf(text).get("token") ?? text.trim();
    this.changed();
  }

  /** Only a token that worked is stored, so that a stale link cannot replace a good one. */
  keepToken(): void {
    this.#memory.write("token", this.token);
  }

  #read(): void {
    const fields = fieldsOf(location.hash);
    const token = fields.get("token");
    const place = {
      session: fields.get("session") || undefined,
      message: fields.get("message") || undefined,
    };
    if (token) this.token = token;
    this.go(token && !place.session ? this.place : place, "replaceState");
  }
}

/** A plus sign in a token is itself, not a space. */
function fieldsOf(address: string): URLSearchParams {
  const fragment = address.trim().split("#")[1] ?? "";
  return new URLSearchParams(fragment.replace(/token=[^&]*/, (t) => t.replaceAll("+", "%2B")));
}
