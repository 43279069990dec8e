/** The name of this Pawl among the harnesses in the `plans` panel. A configured name cannot hold a space. */
export const OWN_HARNESS = 'this Pawl';
