import { Component, type ReactNode } from 'react';
import { ErrorText, Notice, TryAgain } from '@/components/ui/Notice';

interface Props {
  /** A change of it gives the screen another try. */
  resetKey: string;
  children: ReactNode;
}

interface State {
  error: Error | null;
}

/** Keeps the navigation and the imports within reach when one screen fails. */
export class ErrorBoundary extends Component<Props, State> {
  override state: State = { error: null };

  static getDerivedStateFromError(error: Error): State {
    return { error };
  }

  override componentDidUpdate(previous: Props): void {
    if (this.state.error && previous.resetKey !== this.props.resetKey) this.setState({ error: null });
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children;
    return (
      <Notice page tone="error" title="This screen could not be shown.">
        <ErrorText error={this.state.error} /> Nothing stored has changed.{' '}
        <TryAgain first={() => this.setState({ error: null })} />
      </Notice>
    );
  }
}
