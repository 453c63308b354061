package dev.fermata;

import org.jspecify.annotations.Nullable;

/**
 * What {@link Asyncio#await} takes.
 *
 * @param <T> the type of the value that awaiting it returns
 */
public sealed interface Awaitable<T extends @Nullable Object> permits Coroutine, Task, Promise {}
