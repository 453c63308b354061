/** What generated code calls. It is a binary contract between releases, and not for use by hand. */
@NullMarked
package dev.fermata.internal;

import org.jspecify.annotations.NullMarked;
