import { readFileSync } from 'node:fs';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import './globals.css';

export const metadata: Metadata = {
  title: 'Hoplens',
  description: "See where a user's authority got lost in a chain of AI agents.",
  // Browsers ask for an icon's file again at every change of address.
  icons: { icon: `data:image/svg+xml;base64,${readFileSync('public/icon.svg', 'base64')}` },
};

export default function RootLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <html lang="en">
      <body>{children}</body>
    </html>
  );
}
