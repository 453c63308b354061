package dev.fermata.processor.diagnostics;

import static dev.fermata.processor.diagnostics.Messages.assertAsMarked;

import org.junit.jupiter.api.Test;

/**
 * Checks these rules.
 *
 * @see "Semantics: A return awaits what it is given"
 * @see "Semantics: Mistakes show at compile time"
 */
final class BlockingCallsTest {
    @Test
    void aFunctionThatACollectionOrStreamCallsAtOnce() {
        assertAsMarked("""
                @Async Coroutine<Void> blocks(List<CompletableFuture<String>> all, CompletableFuture<String> one,
                    List<Runnable> jobs, Executor pool) {
                  all.stream().map(CompletableFuture::join).toList(); // WARNING: [blocking-call] CompletableFuture.join blocks
                  all.forEach(each -> each.join()); // WARNING: [blocking-call]
                  Optional.<String>empty().orElseGet(one::join); // WARNING: [blocking-call]
                  await(toThread(() -> all.stream().map(CompletableFuture::join).toList()));
                  pool.execute(one::join);
                  jobs.add(one::join);
                  jobs.add(() -> one.join());
                  return done();
                }
                void plain(List<CompletableFuture<String>> all) { all.forEach(CompletableFuture::join); }
                """);
    }

    @Test
    void joiningFuturesThatWereAwaitedIsFine() {
        assertAsMarked("""
                @Async Coroutine<Void> collects(List<CompletableFuture<String>> all, List<CompletableFuture<String>> others,
                    CompletableFuture<String> one) {
                  one.join(); // WARNING: [blocking-call]
                  await(CompletableFuture.allOf(all.toArray(CompletableFuture[]::new)));
                  await(CompletableFuture.allOf(one));
                  one.join();
                  all.stream().map(CompletableFuture::join).toList();
                  all.forEach(each -> each.join());
                  for (var each : all) each.join();
                  others.forEach(CompletableFuture::join); // WARNING: [blocking-call]
                  return done();
                }
                """);
    }

    @Test
    void aReadFromASocketOrStandardInput() {
        assertAsMarked("""
                final Scanner keys = new Scanner(System.in);
                @Async Coroutine<Void> reads(java.net.Socket socket, java.io.InputStream unknown) throws Exception {
                  System.in.read(); // WARNING: [blocking-call] InputStream.read blocks ... toThread
                  keys.nextLine(); // WARNING: Scanner.nextLine blocks
                  System.console().readLine(); // WARNING: Console.readLine blocks
                  var in = socket.getInputStream();
                  in.readAllBytes(); // WARNING: InputStream.readAllBytes blocks
                  new java.io.DataInputStream(in).readInt(); // WARNING: DataInputStream.readInt blocks
                  try (var lines = new java.io.BufferedReader(new java.io.InputStreamReader(in))) {
                    lines.ready();
                    lines.readLine(); // WARNING: BufferedReader.readLine blocks
                  }
                  new java.net.DatagramSocket().receive(null); // WARNING: DatagramSocket.receive blocks
                  in.available();
                  unknown.read();
                  new Scanner("text").nextLine();
                  new java.io.ByteArrayInputStream(await(toThread(() -> in.readAllBytes()))).read();
                  return done();
                }
                """);
    }

    @Test
    void onlyTheTimedFormsOfPollAndTryAcquire() {
        assertAsMarked("""
                @Async Coroutine<Void> waits(LinkedBlockingDeque<String> queue, Semaphore permits) throws Exception {
                  queue.poll(1, TimeUnit.SECONDS); // WARNING: [blocking-call] LinkedBlockingDeque.poll blocks ... AsyncQueue
                  queue.offerFirst("a", 1, TimeUnit.SECONDS); // WARNING: offerFirst blocks
                  permits.tryAcquire(2, 1, TimeUnit.SECONDS); // WARNING: Semaphore.tryAcquire blocks ... AsyncSemaphore
                  queue.poll();
                  queue.poll(0, TimeUnit.SECONDS);
                  permits.tryAcquire();
                  permits.tryAcquire(2);
                  return done();
                }
                """);
    }

    @Test
    void reactorAndVertx() {
        assertAsMarked("""
                @Async Coroutine<Void> blocks(reactor.core.publisher.Mono<String> mono, reactor.core.publisher.Flux<String> flux,
                    io.vertx.core.Future<String> future) throws Exception {
                  mono.block(); // WARNING: [blocking-call] Mono.block blocks ... await(mono.toFuture())
                  mono.blockOptional(java.time.Duration.ofSeconds(1)); // WARNING: Mono.blockOptional blocks
                  flux.blockFirst(); // WARNING: Flux.blockFirst blocks
                  flux.blockLast(); // WARNING: Flux.blockLast blocks
                  future.await(); // WARNING: Future.await blocks ... await(future.toCompletionStage())
                  future.await(1, TimeUnit.SECONDS); // WARNING: Future.await blocks
                  await(mono.toFuture());
                  await(flux.next().toFuture());
                  await(flux.last().toFuture());
                  await(future.toCompletionStage());
                  await(toThread(() -> mono.block()));
                  for (String each : flux.toIterable()) {} // WARNING: Flux.toIterable blocks ... awaitEach(iterate(flux))
                  return done();
                }
                """);
    }

    @Test
    void mutiny() {
        assertAsMarked("""
                @Async Coroutine<Void> blocks(io.smallrye.mutiny.Uni<String> uni, io.smallrye.mutiny.Multi<String> multi) {
                  uni.await().indefinitely(); // WARNING: UniAwait.indefinitely blocks ... await(uni) with fermata-mutiny
                  uni.await().asOptional().atMost(java.time.Duration.ZERO); // WARNING: UniAwaitOptional.atMost blocks
                  multi.subscribe().asStream().count(); // WARNING: MultiSubscribe.asStream blocks ... iterate(multi)
                  await(toThread(() -> uni.await().indefinitely()));
                  return done();
                }
                """);
    }

    @Test
    void aFutureThatHasEndedDoesNotBlock() {
        assertAsMarked("""
                CompletableFuture<String> field;
                @Async Coroutine<Void> fine(CompletableFuture<String> a, CompletableFuture<String> b, CompletableFuture<String> c,
                    CompletableFuture<String> d, CompletableFuture<String> e, CompletableFuture<String> f,
                    List<CompletableFuture<String>> all) throws Exception {
                  if (a.isDone()) a.get();
                  String text = !a.isDone() ? "" : a.join();
                  boolean empty = (a.isDone() && a.join().isEmpty()) || !b.isDone() || b.join().isEmpty();
                  text = await(a) + a.join();
                  if (!b.isDone()) await(b);
                  while (!c.isDone()) await(sleep(1));
                  await(waitFor(gather(from(d), from(this.field)), 1));
                  try { await(e); } catch (RuntimeException ignored) {}
                  if (!f.isDone()) return done();
                  text = b.join() + c.join() + d.join() + e.join() + f.join() + field.join();
                  all.stream().filter(Future::isDone).map(CompletableFuture::join).toList();
                  all.stream().filter(each -> each.isDone()).forEach(each -> each.join());
                  for (var each : all) await(each);
                  all.forEach(CompletableFuture::join);
                  return done();
                }
                """);
    }

    @Test
    void aFutureThatMayNotHaveEndedStillBlocks() {
        assertAsMarked("""
                CompletableFuture<String> field;
                @Async Coroutine<Void> blocks(CompletableFuture<String> a, CompletableFuture<String> b, boolean flag, Demo other) {
                  if (!a.isDone()) a.join(); // WARNING: [blocking-call]
                  if (a.isDone() || flag) a.join(); // WARNING: [blocking-call]
                  if (b.isDone()) a.join(); // WARNING: [blocking-call]
                  if (flag) await(a);
                  await(race(from(a), from(b)));
                  try { await(waitFor(from(a), 1)); } catch (TimeoutError late) {}
                  createTask(async(() -> await(b)));
                  a.join(); // WARNING: [blocking-call]
                  b.join(); // WARNING: [blocking-call]
                  await(field);
                  other.field.join(); // WARNING: [blocking-call]
                  await(a);
                  a.thenCompose(text -> b).join(); // WARNING: [blocking-call]
                  while (flag) {
                    a.join(); // WARNING: [blocking-call]
                    a = b;
                  }
                  a.join(); // WARNING: [blocking-call]
                  return done();
                }
                """);
    }
}
