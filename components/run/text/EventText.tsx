import { type ReactNode, useMemo } from 'react';
import { useParams } from '@/components/view/location';
import { RUN } from '@/components/view/params';
import type { RunEvent } from '@/lib/model/events';
import { Images } from './Images';
import { type Section, type SectionName, sectionsOf } from './sections';
import type { Term } from './spans';
import { useTerms } from './terms';
import { TraceText } from './TraceText';

/** Characters and lines of what supports the story, where it is read among other events. */
const BRIEFLY: Partial<Record<SectionName, [number, number]>> = {
  Reasoning: [240, 3],
  Attached: [300, 4],
  Command: [600, 8],
  Change: [1200, 16],
  Arguments: [600, 10],
  Result: [400, 5],
};

const REPEATED: [number, number] = [120, 3];

/** These stand beside a call's parts in place of their names. */
const SIGNS: Partial<Record<SectionName, string>> = { Command: '$', Result: '→' };

interface EventTextProps {
  event: RunEvent;
  limit: number;
  /** Show only the start of reasoning, arguments and results. */
  brief?: boolean;
  /** A call's result is read in another event, so its first lines will do. */
  repeatsResult?: boolean;
  sought?: string;
  /** Words that a judge quoted, or the rule check relied on. */
  relied?: readonly string[];
}

/** All that an event says. An empty text is told apart from one that was not recorded. */
export function EventText({ event, limit, brief, repeatsResult, sought, relied }: EventTextProps): ReactNode {
  const { source } = useParams(RUN);
  const sections = useMemo(() => sectionsOf(event, source), [event, source]);
  const terms = useTerms(event, sought, relied);
  const body = (section: Section): ReactNode => (
    <SectionText
      section={section}
      terms={terms}
      size={
        (repeatsResult && section.name === 'Result' && REPEATED) ||
        (brief && BRIEFLY[section.name]) || [limit, Math.ceil(limit / 30)]
      }
    />
  );
  const isOfCall = ({ name }: Section): boolean => event.type === 'call' && name !== 'Reasoning';
  // A response may be nothing but reasoning or an image.
  const isLeftOut = ({ name, content }: Section): boolean =>
    name === 'Text' && content?.text === '' && Boolean(event.reasoning || event.images?.length);

  return (
    <>
      {sections
        .filter((section) => !isOfCall(section) && !isLeftOut(section))
        .map((section) =>
          section.name === 'Text' ? (
            <div key={section.name}>{body(section)}</div>
          ) : (
            <div
              key={section.name}
              className={`my-1 border-s-2 border-dotted ps-2 ${section.name === 'Reasoning' ? 'text-[13px] text-muted' : ''}`}
            >
              <p className="text-xs text-muted italic">
                {section.name === 'Reasoning' && event.type === 'handoff'
                  ? 'The sender’s reasoning, not part of the message'
                  : section.name}
              </p>
              {body(section)}
            </div>
          ),
        )}
      {event.type === 'call' && (
        <dl className="mt-0.5 rounded-sm border bg-page">
          {sections.filter(isOfCall).map((section) => (
            <div
              key={section.name}
              className={`flex px-1.5 py-0.5 ${section.name === 'Result' ? 'border-t' : 'bg-wash'}`}
            >
              <dt
                className="relative w-4 shrink-0 font-mono text-xs leading-normal text-muted select-none"
                title={section.name}
              >
                <span aria-hidden>{SIGNS[section.name]}</span>
                <span className="sr-only">{section.name}</span>
              </dt>
              <dd className={`min-w-0 flex-1 text-xs ${section.name === 'File' ? 'font-semibold' : ''}`}>
                {body(section)}
              </dd>
            </div>
          ))}
        </dl>
      )}
      <Images images={event.images} />
    </>
  );
}

interface SectionTextProps {
  section: Section;
  terms: readonly Term[];
  size: [characters: number, lines: number];
}

function SectionText({
  section: { name, form, content, images, lead },
  terms,
  size,
}: SectionTextProps): ReactNode {
  if (!content || !/\S/.test(content.text)) {
    const subject = name === 'Arguments' ? 'Arguments not' : 'Not';
    return (
      <p className="text-muted italic">
        {!content ? `${subject} recorded.` : name === 'Text' ? 'The message is empty.' : 'Empty.'}
      </p>
    );
  }
  // Indented JSON spends its first lines on brackets.
  const lines = content.styles.some(({ style }) => style === 'key') ? Math.max(12, size[1]) : size[1];
  return (
    <>
      <TraceText
        {...content}
        terms={terms}
        limit={size[0]}
        lines={lines}
        lead={lead}
        code={form === 'code'}
        markdown={form === 'markdown'}
      />
      <Images images={images} />
    </>
  );
}
