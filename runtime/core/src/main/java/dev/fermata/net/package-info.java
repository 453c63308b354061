/** Non-blocking TCP on the loop's own selector. */
@NullMarked
package dev.fermata.net;

import org.jspecify.annotations.NullMarked;
