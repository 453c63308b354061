/** The passes that turn a body with awaits into a step that can be entered again. */
@NullMarked
package dev.fermata.processor.pass;

import org.jspecify.annotations.NullMarked;
