import { useMutation } from '@tanstack/react-query';
import { type ChangeEvent, type ReactNode, useRef } from 'react';
import { Notice } from '@/components/ui/Notice';
import type { Contents } from '@/lib/store/queries/contents';
import { readClaims } from '@/lib/tables/claims/file';
import { visible } from '@/lib/text/visible';
import { CheckedClaims } from './CheckedClaims';

export function OwnClaims({ contents }: { contents: Contents }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const { mutate, data, error } = useMutation({
    mutationFn: async (file: File) => ({
      title: `Claims in ${file.name}`,
      claims: readClaims(file.name, new Uint8Array(await file.arrayBuffer())),
    }),
    networkMode: 'always',
  });
  const choose = ({ target }: ChangeEvent<HTMLInputElement>): void => {
    const file = target.files?.[0];
    // Otherwise choosing the file again, once mended, would fire no event.
    target.value = '';
    if (file) mutate(file);
  };

  return (
    <>
      <p className="flex flex-wrap items-baseline gap-x-3 gap-y-1">
        <button type="button" className="button" onClick={() => input.current?.click()}>
          Check a claims file
        </button>
        <span className="text-muted">CSV or JSON with table, row, column, value and citation.</span>
        <input ref={input} type="file" hidden onChange={choose} />
      </p>
      {error && (
        <Notice tone="error" title="The claims could not be read.">
          {visible(error.message)}
        </Notice>
      )}
      {data && <CheckedClaims {...data} contents={contents} open />}
    </>
  );
}
