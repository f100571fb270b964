import { revealPosition } from "../store/navigate";
import { slowRowKey, useSpeed } from "../store/speed";
import { useStudio } from "../store/state";
import { Hint } from "../ui/controls";
import { Message, SlowIcon } from "../ui/Marks";

const costs: Record<string, string> = { update: "Every update", awake: "Stays awake", switch: "When it fires" };

export function SlowRows() {
  const { file, refused, rows } = useSpeed();
  const editing = useStudio((state) => state.view && !state.supplied);
  if (!editing) return <Hint>Open a tree of the folder to see what makes it slow.</Hint>;
  if (file === undefined) return null;
  if (refused) return <Hint>Correct the errors to see what makes this tree slow.</Hint>;
  if (rows.length === 0) return <Hint>No row takes an agent off the fast path or keeps it awake.</Hint>;
  return rows.map((row) => (
    <button key={slowRowKey(row)} type="button" className="listed-problem" onClick={() => revealPosition(row)}>
      <SlowIcon />
      <span className="cost">{costs[row.cost]}</span>
      <span className="text">
        <Message text={row.message} />{" "}
        <span className="faint">
          <Message text={row.remedy} />
        </span>
      </span>
      <span className="faint">{`${row.file}:${row.line}`}</span>
    </button>
  ));
}
