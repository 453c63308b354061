/** What generated code calls. It changes with {@link dev.fermata.internal.StateMachine#FORMAT}, and is not for use by hand. */
@NullMarked
package dev.fermata.internal;

import org.jspecify.annotations.NullMarked;
