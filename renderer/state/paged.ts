import { useEffect, useEffectEvent, useMemo, useState } from 'react';
import { DriverError, type Method, type Result } from '../../protocol';
import { useSession } from './context';
import { keepsData, useMoment, type Query, type QueryOptions } from './query';
import type { SessionParams } from './session';

export interface Page<T> {
  items: T[];
  more: boolean;
  total?: number;
}

export interface Rows<T> {
  /** Without a `total`, those known so far, and one more that stands for the rest. */
  count: number;
  /** Whether `count` is final. */
  complete: boolean;
  /** Absent while its page is on its way. */
  at: (index: number) => T | undefined;
}

export interface Paged<T> extends Query<Rows<T>> {
  /** For `VirtualList`. */
  onRange: (first: number, end: number) => void;
}

interface PagedOptions<M extends Method, T> extends QueryOptions<Page<T>> {
  select: (result: Result<M>) => Page<T>;
  pageSize?: number;
}

interface Pages<T> {
  key: string;
  /** By the index of their first item. */
  pages: ReadonlyMap<number, Page<T>>;
  seeded?: Page<T>;
  error?: DriverError;
}

function toRows<T>({ pages, seeded }: Pages<T>, pageSize: number): Rows<T> | undefined {
  const start = Math.max(0, ...pages.keys());
  const last = pages.get(start) ?? seeded;
  if (!last) return undefined;
  return {
    count: last.total ?? start + last.items.length + Number(last.more),
    complete: last.total !== undefined || !last.more,
    at: (index) =>
      pages.get(index - (index % pageSize))?.items[index % pageSize] ?? seeded?.items[index],
  };
}

/** `useQuery` for a method with `start` and `count`: it reads only the pages in view. */
export function usePaged<M extends Method, T>(
  method: M,
  params: Omit<SessionParams<M>, 'start' | 'count'> | undefined,
  { select, pageSize = 200, follows = 'stop', seed }: PagedOptions<M, T>,
): Paged<T> {
  const session = useSession();
  const { epoch, blocked, snapshot, readable } = useMoment(follows);
  const [attempt, setAttempt] = useState(0);
  const [range, setRange] = useState({ first: 0, end: 1 });
  const [held, setHeld] = useState<Pages<T>>({ key: '', pages: new Map() });
  const request = JSON.stringify(params) as string | undefined;
  const key = `${method} ${request} ${epoch} ${attempt}`;
  const seeded = useMemo(() => snapshot && seed?.(snapshot), [snapshot, seed]);
  if (seeded && blocked !== 'past' && held.seeded !== seeded)
    setHeld({ key, seeded, pages: new Map() });

  const current = held.key === key;
  const rows = useMemo(() => toRows(held, pageSize), [held, pageSize]);
  const pageOf = (index: number) => index - (index % pageSize);
  const end = current && rows ? Math.min(range.end, rows.count) : range.end;
  const gaps = new Set<number>(current || range.first < end ? [] : [0]);
  for (let index = range.first; index < end; index++) {
    if (!current || (!held.pages.has(pageOf(index)) && !rows?.at(index))) gaps.add(pageOf(index));
  }
  // One page at a time: an answer ends this effect, which would cancel the others.
  const start =
    readable && request !== undefined && !(current && held.error) ? [...gaps][0] : undefined;

  const receive = useEffectEvent((from: number, result: Result<M>) => {
    const page = select(result);
    // The list has shrunk to before this page, so start again from its top.
    if (from > 0 && page.items.length === 0 && !current) return setRange({ first: 0, end: 1 });
    setHeld({ key, seeded, pages: new Map(current ? held.pages : []).set(from, page) });
  });

  useEffect(() => {
    if (start === undefined) return;
    const controller = new AbortController();
    const { signal } = controller;
    const paging = { ...(JSON.parse(request!) as SessionParams<M>), start, count: pageSize };
    session.read(method, paging, { signal }).then(
      (result) => signal.aborted || receive(start, result),
      (error) =>
        signal.aborted || setHeld({ key, pages: new Map(), error: DriverError.from(error) }),
    );
    return () => controller.abort();
  }, [session, method, request, key, start, pageSize]);

  const controls = {
    retry: () => setAttempt(attempt + 1),
    onRange: (first: number, to: number) => setRange({ first, end: Math.max(to, first + 1) }),
  };
  if (seeded && blocked === 'past') {
    const data = {
      count: seeded.items.length,
      complete: !seeded.more,
      at: (index: number) => seeded.items[index],
    };
    return { ...controls, data, stale: false };
  }
  if (!keepsData(blocked) || request === undefined) return { ...controls, stale: false, blocked };
  return { ...controls, data: rows, error: held.error, stale: !!blocked || !current, blocked };
}
