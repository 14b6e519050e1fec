import { useForm, type UseFormInput } from "@mantine/form";
import { useState } from "react";
import { isRefusal } from "@/api";
import { type Outcome, useAction } from "@/api/queries";
import { blame } from "./blame";
import { sentence } from "./sentence";

type Options<Values extends object, Result> = Outcome<Result> &
  Pick<UseFormInput<Values & Record<string, unknown>>, "validate"> & {
    initialValues: Values;
    submit: (values: Values) => Promise<Result>;
    /** Other words by which the server speaks of a field, such as "GPUs". */
    mentions?: Record<string, RegExp>;
    /** The field that a refusal is about if it gives a line. */
    linesOf?: keyof Values & string;
  };

/** A form that calls the server. A refusal stands beside the field that it names. */
export function useApiForm<Values extends object, Result>(options: Options<Values, Result>) {
  const { initialValues, validate, submit, success, done, mentions, linesOf } = options;
  const form = useForm<Values & Record<string, unknown>>({
    initialValues: initialValues as Values & Record<string, unknown>,
    validate,
  });
  const [failure, setFailure] = useState<string>();
  const action = useAction(submit, {
    success,
    done,
    failed(error) {
      const blamed =
        isRefusal(error) &&
        (linesOf && error.line
          ? { field: linesOf, cause: error.message }
          : blame(error, form.getValues(), mentions));
      if (blamed) form.setFieldError(blamed.field, sentence(blamed.cause));
      setFailure(error.message);
    },
  });
  const send = form.onSubmit((values) => {
    setFailure(undefined);
    action.mutate(values);
  });
  return { ...form, send, failure, sending: action.isPending };
}

export type ApiForm<Values extends object> = ReturnType<typeof useApiForm<Values, unknown>>;
