package dev.fermata.processor.diagnostics;

import static dev.fermata.processor.diagnostics.Messages.assertAsMarked;

import org.junit.jupiter.api.Test;

/**
 * Checks these rules.
 *
 * @see "Semantics: Mistakes show at compile time"
 */
final class HeldLocksTest {
    @Test
    void eachKindOfSuspensionUnderALock() {
        assertAsMarked("""
                final java.util.concurrent.locks.Lock lock = new java.util.concurrent.locks.ReentrantLock();
                @Async AsyncIterator<Integer> held(AsyncIterator<Integer> items, AsyncCloseable resource) {
                  lock.lock();
                  try {
                    await(later(await(later(1)))); // WARNING: [lock-across-await] ... lock is locked ... AsyncLock ... @SuppressWarnings("lock-across-await")
                    emit(1); // WARNING: [lock-across-await]
                    for (int item : awaitEach(items)) {} // WARNING: [lock-across-await]
                    try (resource) {} // WARNING: [lock-across-await]
                    return items; // WARNING: [lock-across-await]
                  } finally {
                    await(sleep(1)); // WARNING: [lock-across-await]
                    this.lock.unlock();
                    await(sleep(1));
                  }
                }
                @SuppressWarnings("lock-across-await")
                @Async Coroutine<Void> meant() { lock.lock(); return sleep(1); }
                """);
    }

    @Test
    void eachWayToTakeALock() {
        assertAsMarked("""
                @Async Coroutine<Void> held(java.util.concurrent.locks.Lock lock, java.util.concurrent.locks.ReadWriteLock both,
                    java.util.concurrent.locks.StampedLock stamped, boolean flag) throws Exception {
                  boolean got = lock.tryLock();
                  if (got) {
                    await(sleep(1)); // WARNING: [lock-across-await]
                    lock.unlock();
                  }
                  both.readLock().lockInterruptibly();
                  lock.lock();
                  lock.unlock();
                  await(sleep(1)); // WARNING: both.readLock() is locked
                  both.readLock().unlock();
                  long stamp = stamped.writeLock();
                  await(sleep(1)); // WARNING: stamped is locked
                  stamped.unlockWrite(stamp);
                  if (flag && lock.tryLock()) {
                    await(sleep(1)); // WARNING: [lock-across-await]
                    lock.unlock();
                  } else {
                    await(sleep(1));
                  }
                  while (!lock.tryLock()) await(sleep(1));
                  if (flag) { lock.unlock(); return sleep(1); }
                  await(sleep(1)); // WARNING: [lock-across-await]
                  lock.unlock();
                  return async(() -> {
                    for (;;) { lock.lock(); if (flag) break; lock.unlock(); }
                    await(sleep(1)); // WARNING: [lock-across-await]
                  });
                }
                """);
    }

    @Test
    void aLockThatIsReleasedFirstIsFine() {
        assertAsMarked("""
                final java.util.concurrent.locks.ReentrantLock lock = new java.util.concurrent.locks.ReentrantLock();
                void release() { lock.unlock(); }
                @Async Coroutine<Integer> fine(boolean flag, int choice, List<java.util.concurrent.locks.Lock> all,
                    java.util.concurrent.locks.ReadWriteLock both) throws Exception {
                  while (flag) {
                    lock.lock();
                    try { if (choice > 0) break; else if (choice < 0) continue; } finally { lock.unlock(); }
                    await(sleep(1));
                  }
                  await(sleep(1));
                  if (flag) lock.lock();
                  if (lock.isHeldByCurrentThread()) lock.unlock();
                  await(sleep(1));
                  lock.lock();
                  createTask(async(() -> await(sleep(1))));
                  release();
                  await(sleep(1));
                  lock.lock();
                  try (AutoCloseable held = lock::unlock) {}
                  await(sleep(1));
                  for (var each : all) each.lock();
                  all.forEach(java.util.concurrent.locks.Lock::unlock);
                  await(sleep(1));
                  lock.lock();
                  try { try { throw new Exception(); } finally { lock.unlock(); } } catch (Exception e) { await(sleep(1)); }
                  switch (choice) {
                    case 1: lock.lock(); return result(1);
                    default: await(sleep(1));
                  }
                  both.readLock();
                  await(sleep(1));
                  var copy = this.lock;
                  copy.lock();
                  try { return flag ? failed(new Exception()) : result(1); } finally { lock.unlock(); }
                }
                """);
    }
}
