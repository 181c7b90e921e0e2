import type { Feature, Panel } from '../state/contributions';
import { supports, type SessionView } from '../state/sessionView';

export const panels = Object.values(
  import.meta.glob<Panel | Panel[]>('../panels/*/panel.{ts,tsx}', {
    eager: true,
    import: 'default',
  }),
)
  .flat()
  .sort((a, b) => a.order - b.order);

export const features = Object.values(
  import.meta.glob<Feature>('../*/feature.{ts,tsx}', { eager: true, import: 'default' }),
);

export const findPage = (id: string) => features.find(({ page }) => page?.id === id)?.page;

export const isAvailable = ({ needs, available }: Panel, view: SessionView): boolean =>
  (!needs || supports(view, needs)) && (available?.(view) ?? true);
