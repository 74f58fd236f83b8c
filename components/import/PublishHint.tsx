import type { ReactNode } from 'react';
import { AGENTLEAK_COMMAND } from '@/lib/publish/agentleak';

export function PublishHint(): ReactNode {
  return (
    <details className="mt-2 text-[13px] text-muted">
      <summary>Real traces: build a site from AgentLeak’s public release with one command</summary>
      <pre className="my-1 font-mono text-xs wrap-anywhere whitespace-pre-wrap text-ink select-all">
        {AGENTLEAK_COMMAND}
      </pre>
      <p>The same command publishes your own paper’s traces. See docs/publishing.md in the manual.</p>
    </details>
  );
}
