/** What generated code calls. It changes with {@link dev.fermata.internal.machine.StateMachine#FORMAT}, and is not for use by hand. */
@NullMarked
package dev.fermata.internal.machine;

import org.jspecify.annotations.NullMarked;
