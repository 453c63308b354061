/** Stack traces, dumps and warnings that tell users what their tasks are doing. */
@NullMarked
package dev.fermata.internal.inspect;

import org.jspecify.annotations.NullMarked;
