// Pairing this phone, the phones already paired, and the card to print.

import { h } from "../dom.js";
import { reconnect } from "../link.js";
import { button, confirm, entry, icon, iconButton, list, note, page, row, section } from "../parts/controls.js";
import { attempt, forgetLoaded, load } from "../requests.js";
import { app, choose, closeSheet, go } from "../state.js";

const JOINED_AT = { day: "numeric", month: "long", hour: "numeric", minute: "2-digit" };
const typed = { text: "" };

async function pair(code) {
  if (!(await attempt("/ui/pair", { code }))) return;
  typed.text = "";
  reconnect();
  go("");
}

export const joinScreen = (why) =>
  page(
    "Join the table",
    "#",
    h(
      ".hero",
      h("span.medal", icon("phone")),
      h("h2", why === "stale" ? "That code no longer works" : "Type the table's code"),
      h("p", "It is on the join card. Anyone who has joined can also show it, under “Invite a phone”."),
    ),
    entry("···-···", typed, "Join", pair, {
      class: "code",
      "aria-label": "The table's code",
      autocapitalize: "characters",
      spellcheck: "false",
      maxlength: 12,
    }),
    note("No code to hand? If the table has an end-turn button, hold it down, then:"),
    button("I held the button", () => pair("")),
  );

export const removedNotice = () =>
  app.mine.wasPaired &&
  !app.view.paired &&
  h(
    ".notice.removed",
    { role: "status" },
    icon("phone"),
    h("p", "This phone was removed from the table. It can watch the score, and needs the code to play."),
    iconButton("close", "Dismiss", () => choose({ wasPaired: false })),
  );

const qrCode = (by, code) => h("img.qr", { src: `/ui/qr/${by}.svg?${code}`, alt: "A QR code that joins this table" });

async function change(path, body) {
  if (!(await attempt(path, body))) return;
  closeSheet();
  forgetLoaded();
}

function phoneRow({ id, label, paired, me }) {
  const since = new Date(paired * 1000).toLocaleString(undefined, JOINED_AT);
  const revoke = () => change("/ui/phones/revoke", { phone: id });
  const ask = confirm(`Remove ${me ? "this phone" : label}?`, "It can still watch the score, but change nothing.", "Remove", revoke);
  return h(
    ".row",
    icon("phone"),
    h("span.words", h("b", me ? `This phone (${label})` : label), h("small", `Joined ${since}`)),
    iconButton("bin", `Remove ${me ? "this phone" : label}`, ask),
  );
}

export function phonesScreen() {
  const joining = load("/ui/phones", app.phoneChanges);
  const newCode = confirm(
    "Change the code?",
    "Every other phone will have to join again, and printed cards stop working.",
    "Change it",
    () => change("/ui/phones/new-code", {}),
  );
  return page(
    "Invite a phone",
    "#",
    joining && [
      h(
        ".hero",
        qrCode("address", joining.code),
        h("p", "Scan this, or open", h("b.address", joining.address), "and type the code"),
        h("p.code", joining.code),
      ),
      list(
        row("print", "Print a join card", "To keep in the box", "#card"),
        row("turn", "Change the code", "Removes every other phone", newCode),
      ),
      section("Phones that have joined", list(joining.phones.map(phoneRow))),
    ],
  );
}

const hotspotCard = ({ name, password, address }) =>
  h(
    ".join-card.hotspot",
    h("h2", "At another house"),
    h("p", "First scan this to join the table's own Wi-Fi."),
    h("img.qr", { src: "/ui/qr/hotspot.svg", alt: "A QR code that joins the table's own Wi-Fi" }),
    h("p", "Or choose", h("b.address", name), "and type the password", h("b.address", password)),
    h("p", "If the other code does not open, try", h("b.address", address)),
  );

export function cardScreen() {
  const joining = load("/ui/phones", app.phoneChanges);
  return page(
    "Join card",
    "#phones",
    joining &&
      h(
        ".join-card",
        h("h2", icon("crown"), "Kings in the Corner"),
        h("p", "Join the Wi-Fi, then scan to keep score."),
        qrCode("name", joining.code),
        h("p", "Or open", h("b.address", joining.name), "and type the code"),
        h("p.code", joining.code),
      ),
    joining?.hotspot && hotspotCard(joining.hotspot),
    note("The card holds the table's name, so it goes on working when its address changes."),
    button("Print", () => print(), { look: "primary", symbol: "print" }),
  );
}
