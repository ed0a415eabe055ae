import * as z from 'zod';

/** Parameters are validated. Results come from the host, which has proved itself, so they are only typed. */
export const request =
  <Result>() =>
  <Shape extends z.ZodRawShape>(shape: Shape) =>
    ({ params: z.object(shape) }) as { params: z.ZodObject<Shape>; result: Result };
