import { html, nothing } from "lit";
import type { SidechatClient } from "../client/client.js";
import { SidechatError } from "../client/errors.js";
import type { Source } from "../client/protocol.js";
import { icon } from "../ui/icons.js";
import type { Address } from "./state/address.js";
import { sampleSession } from "./state/sample.js";
import type { SessionDirectory } from "./state/session-directory.js";
import { agentName } from "./state/sessions.js";

/** The whole page while there is no token, or one that the server `refused`. */
export function signIn(refused: boolean, submit: (text: string) => void) {
  const onSubmit = (event: SubmitEvent) => {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    submit(String(new FormData(form).get("token")));
    form.reset();
  };
  return html`<main class="gate">
    <form class="empty" @submit=${onSubmit}>
      ${icon("key")}
      <h1>${refused ? "That token was refused" : "This page needs a token"}</h1>
      <p>
        ${refused ? "It is wrong or has expired." : nothing} Run <code>sidechat url</code> and open
        the address that it prints, or paste it here.
      </p>
      <div class="field">
        <input name="token" type="password" aria-label="Address or token" placeholder="Address or token" autocomplete="off" required />
        <button type="submit" class="pill primary">Connect</button>
      </div>
    </form>
  </main>`;
}

/** The page while no session is open. */
export function welcome(client: SidechatClient, directory: SessionDirectory, address: Address) {
  const { sessions, sources, query } = directory;
  if (!sessions) return nothing;
  if (sessions.length > 0 || query) {
    return html`<div class="empty">
      ${icon("chat")}
      <h1>Pick a session</h1>
      <p>Read it as it runs, and ask about it on the side.</p>
    </div>`;
  }
  const openSample = async ({ target }: Event) => {
    const sample = sampleSession();
    try {
      await client.call("sessions.put", sample);
      address.go({ session: sample.sessionKey });
      await directory.refresh();
    } catch (error) {
      const button = target as HTMLButtonElement;
      button.setCustomValidity(SidechatError.from(error).message);
      button.reportValidity();
    }
  };
  return html`<div class="empty first-run">
    ${icon("search")}
    <h1>No sessions yet</h1>
    <p>Start an agent, and its session appears here. sidechat looked in:</p>
    <dl>${sources.filter(({ location }) => location).map(place)}</dl>
    ${client.may("host") ? html`<button class="pill primary" @click=${openSample}>Try a sample session</button>` : nothing}
  </div>`;
}

function place({ name, location }: Source) {
  return html`<dt>${agentName(name)}</dt><dd>${location}</dd>`;
}
