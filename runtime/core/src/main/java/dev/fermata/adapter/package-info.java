/**
 * For making a library's own types awaitable and returnable. See {@link dev.fermata.annotations.AwaitAdapter} and {@link
 * dev.fermata.annotations.ReturnAdapter}.
 */
@NullMarked
package dev.fermata.adapter;

import org.jspecify.annotations.NullMarked;
