/** Operations that start, limit or cancel other work: gather, race, groups, timeouts, shields and retries. */
@NullMarked
package dev.fermata.internal.scope;

import org.jspecify.annotations.NullMarked;
