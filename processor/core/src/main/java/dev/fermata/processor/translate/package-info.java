/** From javac's tree to ours, with every await made a statement of its own. */
@NullMarked
package dev.fermata.processor.translate;

import org.jspecify.annotations.NullMarked;
