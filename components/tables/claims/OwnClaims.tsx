import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { FileButton } from '@/components/ui/FileButton';
import { ErrorText, Notice } from '@/components/ui/Notice';
import type { Contents } from '@/lib/store/queries/contents';
import { readClaims } from '@/lib/tables/claims/file';
import { CheckedClaims } from './CheckedClaims';

export function OwnClaims({ contents }: { contents: Contents }): ReactNode {
  const { mutate, data, error } = useMutation({
    mutationFn: async (file: File) => ({
      title: `Claims in ${file.name}`,
      claims: readClaims(file.name, new Uint8Array(await file.arrayBuffer())),
    }),
  });

  return (
    <>
      <p className="flex flex-wrap items-baseline gap-x-3 gap-y-1">
        <FileButton takes="file" onChoose={([file]) => mutate(file)}>
          Check a claims file
        </FileButton>
        <span className="text-muted">CSV or JSON with table, row, column, value and citation.</span>
      </p>
      {error && (
        <Notice tone="error" title="The claims could not be read.">
          <ErrorText error={error} />
        </Notice>
      )}
      {data && <CheckedClaims {...data} contents={contents} open />}
    </>
  );
}
