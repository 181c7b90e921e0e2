import { Search, type LucideIcon } from 'lucide-react';
import { useId, useRef, type ComponentProps, type ReactNode } from 'react';
import { classes } from './classes';
import './controls.css';

interface TextInputProps extends Omit<ComponentProps<'input'>, 'onChange'> {
  onChange?: (text: string) => void;
  mono?: boolean;
}

export function TextInput({ onChange, mono, className, ...rest }: TextInputProps) {
  return (
    <input
      className={classes('input', mono && 'mono', className)}
      spellCheck={false}
      autoComplete="off"
      onChange={(event) => onChange?.(event.target.value)}
      {...rest}
    />
  );
}

interface BarInputProps extends TextInputProps {
  label: string;
  icon?: LucideIcon;
  onEnter?: () => void;
}

/** A borderless input that fills a `PanelBar`: a filter, an address or an expression. */
export function BarInput({ label, icon: Icon = Search, onEnter, ...rest }: BarInputProps) {
  return (
    <label className="bar-input">
      <Icon />
      <TextInput
        aria-label={label}
        placeholder={label}
        onKeyDown={({ key }) => {
          if (key === 'Enter') onEnter?.();
          if (key === 'Escape') rest.onChange?.('');
        }}
        {...rest}
      />
    </label>
  );
}

interface InlineEditProps {
  label: string;
  initial: string;
  /** Called once: with the new text, or with nothing if the edit was given up or changed nothing. */
  onDone: (text?: string) => void;
}

/** Edits text in place, inside a list row. Enter keeps it; Escape or leaving gives it up. */
export function InlineEdit({ label, initial, onDone }: InlineEditProps) {
  const done = useRef(false);
  const finish = (text?: string) => {
    if (done.current) return;
    done.current = true;
    onDone(text === initial ? undefined : text);
  };
  return (
    <TextInput
      mono
      autoFocus
      className="inline-edit"
      aria-label={label}
      defaultValue={initial}
      onFocus={(event) => event.target.select()}
      onBlur={() => finish()}
      onClick={(event) => event.stopPropagation()}
      onDoubleClick={(event) => event.stopPropagation()}
      onKeyDown={({ key, currentTarget }) => {
        if (key !== 'Enter' && key !== 'Escape') return;
        finish(key === 'Enter' ? currentTarget.value : undefined);
        currentTarget.closest<HTMLElement>('.list')?.focus();
      }}
    />
  );
}

interface SelectProps<T extends string> extends Omit<ComponentProps<'select'>, 'onChange'> {
  value: T;
  options: readonly (T | { value: T; label: string })[];
  onChange: (value: T) => void;
}

export function Select<T extends string>({
  options,
  onChange,
  className,
  ...rest
}: SelectProps<T>) {
  return (
    <select
      className={classes('input select', className)}
      onChange={(event) => onChange(event.target.value as T)}
      {...rest}
    >
      {options.map((option) => {
        const { value, label } =
          typeof option === 'string' ? { value: option, label: option } : option;
        return (
          <option key={value} value={value}>
            {label}
          </option>
        );
      })}
    </select>
  );
}

interface CheckboxProps extends Omit<ComponentProps<'input'>, 'onChange'> {
  onChange: (checked: boolean) => void;
}

export function Checkbox({ onChange, children, ...rest }: CheckboxProps) {
  return (
    <label className="checkbox">
      <input type="checkbox" onChange={(event) => onChange(event.target.checked)} {...rest} />
      {children}
    </label>
  );
}

interface FieldProps {
  label: string;
  hint?: string;
  /** Renders the control, with the attributes that tie it to the label and the hint. */
  children: (control: { id: string; 'aria-describedby'?: string }) => ReactNode;
}

export function Field({ label, hint, children }: FieldProps) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, 'aria-describedby': hint && `${id}-hint` })}
      {hint && (
        <p id={`${id}-hint`} className="small faint">
          {hint}
        </p>
      )}
    </div>
  );
}
