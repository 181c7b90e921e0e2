import { useState } from 'react';
import { DriverError } from '../../protocol';
import { Button } from './Button';
import { Dialog } from './Dialog';
import { showDialog } from './DialogHost';
import { Field, Select, TextInput } from './inputs';
import { ErrorNote } from './states';

export interface FormField {
  label: string;
  initial?: string;
  placeholder?: string;
  hint?: string;
  required?: boolean;
  /** Takes a whole number, zero or more. */
  natural?: boolean;
  /** Makes it a choice. */
  options?: readonly (string | { value: string; label: string })[];
}

export interface Form<K extends string> {
  title: string;
  description?: string;
  fields: Record<K, FormField>;
  submitLabel: string;
  /** If it throws, the dialog stays open with the error, and nothing typed is lost. */
  submit: (values: Record<K, string>) => Promise<unknown> | void;
}

/** Asks for a few lines of text; with no fields, for a confirmation. */
export function showForm<K extends string>(form: Form<K>): void {
  showDialog((close) => <FormDialog form={form} onClose={close} />);
}

function FormDialog<K extends string>({ form, onClose }: { form: Form<K>; onClose: () => void }) {
  const fields = Object.entries(form.fields) as [K, FormField][];
  const [values, setValues] = useState(
    Object.fromEntries(fields.map(([name, { initial }]) => [name, initial ?? ''])) as Record<
      K,
      string
    >,
  );
  const [error, setError] = useState<DriverError>();
  const [busy, setBusy] = useState(false);

  async function submit() {
    setBusy(true);
    try {
      await form.submit(values);
      onClose();
    } catch (thrown) {
      setError(DriverError.from(thrown));
      setBusy(false);
    }
  }

  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" variant="primary" disabled={busy}>
        {form.submitLabel}
      </Button>
    </>
  );
  return (
    <Dialog title={form.title} footer={footer} onClose={onClose} onSubmit={() => void submit()}>
      {form.description && <p className="muted">{form.description}</p>}
      {fields.map(([name, { label, hint, options, natural, required, placeholder }]) => {
        const bound = {
          value: values[name],
          onChange: (value: string) => setValues({ ...values, [name]: value }),
        };
        const text = { required, placeholder, ...(natural && { type: 'number', min: 0 }) };
        return (
          <Field key={name} label={label} hint={hint}>
            {(control) =>
              options ? (
                <Select {...control} {...bound} options={options} />
              ) : (
                <TextInput mono {...control} {...bound} {...text} />
              )
            }
          </Field>
        );
      })}
      {error && <ErrorNote error={error} />}
    </Dialog>
  );
}
