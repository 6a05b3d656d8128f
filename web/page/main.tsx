import { type VNode, render } from "preact";

import { GameTab } from "./game/GameTab.tsx";
import { JudgeTab } from "./JudgeTab.tsx";
import { Licences } from "./Licences.tsx";
import { address, useLink } from "./link.ts";
import { MancalaTab } from "./MancalaTab.tsx";
import { Choice, Copy } from "./parts/controls.tsx";
import logo from "./parts/logo.svg";
import "./style/index.css";

function Page(): VNode {
  const { state, update, isTooNew } = useLink();
  const Tab = state.tab === "judge" ? JudgeTab : state.tab === "mancala" ? MancalaTab : GameTab;
  return (
    <>
      <header class="masthead">
        <h1>
          <img src={logo} alt="" /> grundy
        </h1>
        <p>Type the rule of a game. See who wins, and why.</p>
        <nav>
          <Choice
            label="Page"
            options={{ game: "Your game", judge: "Contest problems", mancala: "Tchoukaillon" }}
            value={state.tab}
            onChange={(tab) => update({ tab })}
          />
        </nav>
        <Copy label="Copy link" text={() => address(state)} />
      </header>
      <main>
        {isTooNew && (
          <p class="fault" role="alert">
            This link was made by a later release of the playground. Open it there; what follows is only an example.
          </p>
        )}
        <Tab state={state} update={update} />
      </main>
      <footer>
        <p>Everything is worked out in your browser, and nothing leaves it.</p>
        <Licences />
      </footer>
    </>
  );
}

// Vite would leave an icon that the HTML names in a file of its own.
document.querySelector<HTMLLinkElement>("link[rel=icon]")!.href = logo;
render(<Page />, document.getElementById("page")!);
