import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useMemo } from 'react';
import { FileButton } from '@/components/ui/FileButton';
import { ErrorText, Notice } from '@/components/ui/Notice';
import { listClaimsFiles, removeClaimsFile, saveClaimsFile } from '@/lib/release/browser/saved';
import type { ClaimsFile } from '@/lib/release/browser/database';
import type { Contents } from '@/lib/sql/queries/contents';
import { readClaims } from '@/lib/reports/tables/claims/file';
import { decodeText } from '@/lib/io/text';
import { visible } from '@/lib/text/visible';
import { CheckedClaims } from './Checks';

const KEPT = ['store', 'claims'];

/** The claims files that were chosen or dropped. The browser keeps each until it is removed. */
export function OwnClaims({ contents }: { contents: Contents }): ReactNode {
  const client = useQueryClient();
  const kept = useQuery({ queryKey: KEPT, queryFn: listClaimsFiles }).data ?? [];
  const onSuccess = (): Promise<void> => client.invalidateQueries({ queryKey: KEPT });
  const removing = useMutation({ mutationFn: removeClaimsFile, onSuccess });
  const adding = useMutation({
    async mutationFn(file: File) {
      const { name } = file;
      const bytes = new Uint8Array(await file.arrayBuffer());
      const claims = readClaims(name, bytes);
      // Where the browser grants no storage, the file is still checked.
      return saveClaimsFile({ name, text: decodeText(bytes) }).then(
        () => null,
        () => ({ title: `Claims in ${name} (not kept by this browser)`, claims }),
      );
    },
    onSuccess,
  });

  return (
    <>
      {kept.map(({ name, text }) => (
        <div key={name} className="flex items-start justify-between gap-3">
          <div className="min-w-0 flex-1">
            <KeptClaims {...{ name, text, contents }} />
          </div>
          <button
            type="button"
            className="button"
            aria-label={`Remove ${visible(name)}`}
            onClick={() => removing.mutate(name)}
          >
            Remove
          </button>
        </div>
      ))}
      {adding.data && <CheckedClaims {...adding.data} contents={contents} open />}
      <p className="flex flex-wrap items-baseline gap-x-3 gap-y-1">
        <FileButton takes="file" onChoose={([file]) => adding.mutate(file)}>
          Check a claims file
        </FileButton>
        <span className="text-muted">
          Or drop one on the page. “Claims template” gives one for the table above.
        </span>
      </p>
      {removing.error && (
        <Notice tone="error" title="The claims file could not be removed.">
          <ErrorText error={removing.error} />
        </Notice>
      )}
      {adding.error && <Unreadable error={adding.error} />}
    </>
  );
}

/** A dropped file is kept unread, so it may hold a slip. */
function KeptClaims({ name, text, contents }: ClaimsFile & { contents: Contents }): ReactNode {
  const read = useMemo(() => {
    try {
      return readClaims(name, text);
    } catch (error) {
      return error as Error;
    }
  }, [name, text]);
  if (read instanceof Error) return <Unreadable error={read} />;
  return <CheckedClaims title={`Claims in ${name}`} claims={read} contents={contents} open />;
}

function Unreadable({ error }: { error: Error }): ReactNode {
  return (
    <Notice tone="error" title="The claims could not be read.">
      <ErrorText error={error} />
    </Notice>
  );
}
