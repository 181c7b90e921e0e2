type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';

/** Marks text with a style: in colour on a terminal, and not at all elsewhere. */
export type Paint = (style: Style, text: string) => string;

export const unpainted: Paint = (_, text) => text;
