/** What only {@link java.util.ServiceLoader} needs. Not API. */
@NullMarked
package dev.fermata.mutiny.internal;

import org.jspecify.annotations.NullMarked;
