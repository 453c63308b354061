package dev.fermata.processor.diagnostics;

import static dev.fermata.processor.diagnostics.Messages.assertAsMarked;

import org.junit.jupiter.api.Test;

/**
 * Checks these rules.
 *
 * @see "Semantics: Mistakes show at compile time"
 */
final class WarningsTest {
    @Test
    void aCatchThatSwallowsCancellation() {
        assertAsMarked("""
                @Async Coroutine<Void> swallows() {
                  try { await(sleep(1)); }
                  catch (CancelledError e) {} // WARNING: [swallowed-cancellation] ... Rethrow it ... @SuppressWarnings("swallowed-cancellation")
                  try { await(sleep(1)); }
                  catch (RuntimeException | CancelledError e) {} // WARNING: [swallowed-cancellation]
                  try { await(sleep(1)); }
                  catch (Error e) {} // WARNING: [swallowed-cancellation]
                  try { return sleep(1); }
                  catch (Throwable e) { Runnable notHere = () -> { throw new Error(); }; } // WARNING: [swallowed-cancellation]
                  return async(() -> {
                    try { await(sleep(1)); }
                    catch (Throwable e) {} // WARNING: [swallowed-cancellation]
                  });
                }
                """);
    }

    @Test
    void aCatchThatThrowsOrCannotGetACancellationIsFine() {
        assertAsMarked("""
                @Async Coroutine<Void> careful(boolean flag) {
                  try { await(sleep(1)); } catch (Exception e) {}
                  try { await(sleep(1)); } catch (CancelledError e) { if (flag) throw e; }
                  try { await(sleep(1)); } catch (CancelledError e) { throw e; } catch (Throwable e) {}
                  try { System.gc(); } catch (Throwable e) {}
                  Runnable plain = () -> { try { run(sleep(1)); } catch (CancelledError e) {} };
                  return done();
                }
                void plain() { try { run(sleep(1)); } catch (CancelledError e) {} }
                """);
    }

    @Test
    void aWellKnownBlockingCall() {
        assertAsMarked("""
                @Async Coroutine<Void> blocks(Future<?> future, CompletableFuture<?> stage, ExecutorService pool)
                    throws Exception {
                  Thread.sleep(1); // WARNING: [blocking-call] Thread.sleep blocks the loop ... await(sleep(...)) ... @SuppressWarnings("blocking-call")
                  TimeUnit.SECONDS.sleep(1); // WARNING: TimeUnit.sleep blocks
                  future.get(); // WARNING: Future.get blocks
                  stage.get(1, TimeUnit.SECONDS); // WARNING: CompletableFuture.get blocks
                  await(later(stage.join())); // WARNING: CompletableFuture.join blocks
                  new Thread().join(); // WARNING: Thread.join blocks
                  synchronized (this) { wait(); } // WARNING: Object.wait blocks
                  new ProcessBuilder().start().waitFor(); // WARNING: Process.waitFor blocks
                  new java.net.ServerSocket().accept(); // WARNING: ServerSocket.accept blocks
                  java.net.http.HttpClient.newHttpClient().send(null, null); // WARNING: HttpClient.send blocks
                  new LinkedBlockingQueue<>().take(); // WARNING: LinkedBlockingQueue.take blocks
                  new CountDownLatch(1).await(); // WARNING: CountDownLatch.await blocks
                  new CyclicBarrier(1).await(); // WARNING: CyclicBarrier.await blocks
                  new Semaphore(1).acquire(); // WARNING: Semaphore.acquire blocks
                  pool.awaitTermination(1, TimeUnit.DAYS); // WARNING: ExecutorService.awaitTermination blocks
                  new java.util.concurrent.locks.ReentrantLock().newCondition().await(); // WARNING: Condition.await blocks
                  java.util.concurrent.locks.LockSupport.park(); // WARNING: LockSupport.park blocks
                  return async(() -> { Thread.sleep(1); }); // WARNING: Thread.sleep blocks
                }
                """);
    }

    @Test
    void blockingOutsideAsyncCodeAndLookAlikesAreFine() {
        assertAsMarked("""
                abstract static class Table implements Future<String> { abstract String get(int row); }
                @Async Coroutine<Void> fine(Supplier<?> supplier, CompletableFuture<?> stage, Table table) {
                  Callable<?> elsewhere = () -> stage.get();
                  supplier.get();
                  stage.getNow(null);
                  table.get(1);
                  String.join(",", "a");
                  return done();
                }
                void plain() throws Exception { Thread.sleep(1); }
                """);
    }

    @Test
    void eachKeySuppressesItsOwnWarningInItsDeclaration() {
        assertAsMarked("""
                @SuppressWarnings("blocking-call")
                @Async Coroutine<Void> method() throws Exception {
                  Thread.sleep(1);
                  try { await(sleep(1)); } catch (CancelledError e) {} // WARNING: [swallowed-cancellation]
                  return done();
                }
                @Async Coroutine<Void> local(Future<?> future) throws Exception {
                  @SuppressWarnings("blocking-call") Object value = future.get();
                  future.get(); // WARNING: [blocking-call]
                  try { await(sleep(1)); } catch (@SuppressWarnings("swallowed-cancellation") CancelledError e) {}
                  return done();
                }
                @SuppressWarnings({"blocking-call", "swallowed-cancellation"})
                static class Whole {
                  Coroutine<Void> field = async(() -> {
                    try { Thread.sleep(1); await(sleep(1)); } catch (CancelledError e) {}
                  });
                }
                """);
    }
}
