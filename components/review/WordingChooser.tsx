import { type ReactNode, useRef } from 'react';
import { limitName } from '@/components/data/LimitWords';
import { Select } from '@/components/ui/Select';
import { setParams, useParams } from '@/components/view/location';
import { REVIEW } from '@/components/view/params';
import { readWordings } from '@/lib/sql/queries/limits';
import { wordingOf } from './queue-address';
import { useTablesSnapshot } from './snapshots';

/** The rest are reached from the Runs page, whose facet can be searched. */
const MOST_OPTIONS = 300;

/** Confines the question about limits to those with the same words. */
export function WordingChooser(): ReactNode {
  const chosen = wordingOf(useParams(REVIEW)) ?? '';
  const { data = [] } = useTablesSnapshot(readWordings);
  const offered = data
    .filter(({ wording, handedOn }) => handedOn || wording === chosen)
    .filter(({ wording }, at) => at < MOST_OPTIONS || wording === chosen)
    .map((one) => ({ value: one.wording, text: `${one.guessed ? 'Guess: ' : ''}${limitName(one, 80)}` }));
  const isListed = chosen === '' || offered.some(({ value }) => value === chosen);
  const pointed = useRef(false);

  const choose = (wording: string): void => {
    setParams({ limit_wording: wording || null });
    // A menu that has the focus would keep the labelling keys for itself.
    if (pointed.current) (document.activeElement as HTMLElement).blur();
  };
  return (
    <div
      className="max-w-full"
      onPointerDown={() => (pointed.current = true)}
      onKeyDown={() => (pointed.current = false)}
    >
      <Select
        label="Limit"
        value={chosen}
        options={[
          { value: '', text: 'all' },
          ...offered,
          ...(isListed ? [] : [{ value: chosen, text: chosen }]),
        ]}
        onChange={choose}
      />
    </div>
  );
}
