import { type ReactNode, useEffect, useId, useRef, useState } from 'react';
import { createPortal } from 'react-dom';
import { GLOSSARY, type TermName } from './glossary';

const [WIDTH, MARGIN, TALLEST] = [288, 8, 140];

/** A word of the glossary. It is a button, so it cannot stand in a link, a label or another button. */
export function Term({ of, children = of }: { of: TermName; children?: ReactNode }): ReactNode {
  return <Defined meaning={GLOSSARY[of]}>{children}</Defined>;
}

/** Shows what its words mean on hover, on focus and on a tap. Without a meaning they are plain text. */
export function Defined({
  meaning,
  tabIndex,
  children,
}: {
  meaning?: string;
  tabIndex?: number;
  children: ReactNode;
}): ReactNode {
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  const id = useId();
  if (meaning === undefined) return children;
  const hide = (): void => setAnchor(null);
  // The note is a portal, whose events still reach this span: the pointer can move on to it.
  return (
    <span onPointerLeave={({ pointerType }) => pointerType === 'mouse' && hide()}>
      {/* eslint-disable-next-line jsx-a11y/role-supports-aria-props -- ARIA 1.3 allows a description on any role. */}
      <button
        type="button"
        aria-description={meaning}
        tabIndex={tabIndex}
        className="term"
        // Or a click on the word would count as one outside the note, and close it.
        popoverTarget={id}
        popoverTargetAction="show"
        onPointerEnter={({ pointerType, currentTarget }) =>
          pointerType === 'mouse' && setAnchor(currentTarget)
        }
        onFocus={({ currentTarget }) => setAnchor(currentTarget)}
        onClick={({ currentTarget }) => setAnchor(currentTarget)}
        onBlur={hide}
      >
        {children}
      </button>
      {anchor && createPortal(<Note {...{ id, anchor, meaning, hide }} />, document.body)}
    </span>
  );
}

/** For a control with a job of its own, whose `title` only a mouse can reach: shows the meaning on focus and on a tap. */
export function DefinedControl({ meaning, children }: { meaning?: string; children: ReactNode }): ReactNode {
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  const id = useId();
  if (meaning === undefined) return children;
  const hide = (): void => setAnchor(null);
  return (
    <>
      <div
        onFocus={({ target, currentTarget }) => target.matches(':focus-visible') && setAnchor(currentTarget)}
        // Any earlier, and the same tap would close the note as one outside it.
        onClickCapture={({ currentTarget }) =>
          matchMedia('(any-pointer: coarse)').matches && setAnchor(currentTarget)
        }
        onBlur={hide}
      >
        {children}
      </div>
      {anchor && createPortal(<Note {...{ id, anchor, meaning, hide }} />, document.body)}
    </>
  );
}

function Note({
  id,
  anchor,
  meaning,
  hide,
}: {
  id: string;
  anchor: HTMLElement;
  meaning: string;
  hide: () => void;
}): ReactNode {
  const note = useRef<HTMLDivElement>(null);
  // As a popover it lies above everything, and Esc or a tap elsewhere closes it.
  useEffect(() => note.current?.showPopover(), []);
  const { left, top, bottom } = anchor.getBoundingClientRect();
  const above = bottom + TALLEST > window.innerHeight;
  return (
    <div
      ref={note}
      id={id}
      popover="auto"
      role="tooltip"
      aria-hidden
      onToggle={({ newState }) => newState === 'closed' && hide()}
      className={`absolute inset-auto m-0 bg-transparent py-1 ${above ? '-translate-y-full' : ''}`}
      style={{
        maxWidth: WIDTH,
        top: window.scrollY + (above ? top : bottom),
        left: Math.max(MARGIN, Math.min(left, window.innerWidth - WIDTH - MARGIN)),
      }}
    >
      <p className="rounded-sm bg-ink px-2.5 py-1.5 text-[13px] leading-snug text-page">{meaning}</p>
    </div>
  );
}

/** The terms that a heading explains. With the others, every heading would be underlined. */
const JARGON =
  /\b(boundary|hop|depth|near miss|reserved|attempted|executed|autonomous|violation|exposure|disclosure|finding)(?:e?s|ly)?\b/i;

/** One of Hoplens's own headings, in which the jargon explains itself. It is not for a trace's text. */
export function WithTerms({ children: text }: { children: string }): ReactNode {
  const found = JARGON.exec(text);
  if (!found) return text;
  return (
    <>
      {text.slice(0, found.index)}
      <Term of={found[1]?.toLowerCase() as TermName}>{found[0]}</Term>
      <WithTerms>{text.slice(found.index + found[0].length)}</WithTerms>
    </>
  );
}
