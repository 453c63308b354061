package example;

import static com.google.common.truth.Truth.assertThat;

import example.support.Books;
import example.support.Customers;
import example.support.Customers.Reply;
import example.support.ShopUnderLoad;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs the packaged application, and ends it with SIGTERM.
 *
 * @see "Semantics: A transaction is all or nothing"
 * @see "Semantics: A framework's context goes both ways"
 * @see "Semantics: A host that ends doesn't skip cleanup"
 */
@EnabledIfEnvironmentVariable(named = "POSTGRES_PORT", matches = ".+")
final class QuarkusShopTest extends ShopUnderLoad {
    private static final Path LOG = Path.of("target/shop.log");

    private static Process shop;
    private static Customers customers;

    @BeforeAll
    static void aCompletionStageMethodHasItsRequestOnAFreshServer() throws IOException {
        Books.create();
        Books.addSlowKinds();
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        shop = new ProcessBuilder(java, "-Dquarkus.http.port=" + port, "-jar", "target/quarkus-app/quarkus-run.jar")
                .redirectErrorStream(true)
                .redirectOutput(LOG.toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(shop::destroyForcibly));
        Customers.waitUntil(() -> log().contains("Listening on") || !shop.isAlive());
        customers = new Customers(port);
        assertThat(customers.ask("/desk/stage/ID", newIds(1)).says("done")).isTrue();
        assertThat(state("strangers")).isEmpty();
    }

    @AfterAll
    static void aFailureReachesTheLogAndSigtermLetsTasksCleanUp() throws InterruptedException {
        int id = newIds(1);
        customers.ask("/desk/background/ID", id);
        shop.destroy();
        shop.waitFor();
        assertThat(Books.withEntry("closed")).containsExactly(id);
        assertThat(log()).containsMatch("ERROR +\\[dev.fermata\\].*the printer is on fire");
    }

    private static String log() {
        try {
            return Files.readString(LOG);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String state(String name) {
        return customers.ask("/desk/" + name, newIds(1)).text().split("\r\n\r\n", 2)[1];
    }

    @Override
    protected Customers customers() {
        return customers;
    }

    @Override
    protected Collection<String> strangers() {
        return state("strangers").lines().toList();
    }

    @Override
    protected int connectionsInUse() {
        return Integer.parseInt(state("in-use"));
    }

    @Override
    protected int handlersAtWork() {
        return Integer.parseInt(state("at-work"));
    }

    @Test
    void eachRequestKeepsItsScopeSpanAndHeadersAndItsFiltersSeeItsMdc() {
        for (Reply reply : customers.askAll("/desk/wander/ID", newIds(300), 300)) {
            assertThat(reply.text()).endsWith(Customers.userOf(reply.id()));
            assertThat(reply.text()).contains("x-request: " + reply.id() + "\r\n");
        }
        customers.askAll("/operators/transfer/ID", newIds(100), 100);
        assertThat(strangers().stream().limit(5)).isEmpty();
    }

    @Test
    void anOrderThatIsAcceptedHasItsRowAndOneThatIsDeclinedHasNone() {
        List<Reply> accepted = customers.askAll("/desk/note/ID/accepted", newIds(200), 200);
        List<Reply> declined = customers.askAll("/desk/note/ID/declined", newIds(200), 200);
        assertThat(Books.withEntry("accepted"))
                .containsExactlyElementsIn(accepted.stream().map(Reply::id).toList());
        assertThat(declined.stream().filter(reply -> !reply.says("declined"))).isEmpty();
        assertThat(Books.withEntry("declined")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"one", "two", "operator", "operator-on-a-body"})
    void timeoutsInTheLastFlushCommitNoneOfIt(String timeouts) {
        assertTimesOutCleanly("/timeouts/" + timeouts + "/ID/slow-insert");
        assertThat(Books.withEntry("slow-insert")).isEmpty();
        assertThat(Books.withEntry("after slow-insert")).isEmpty();
    }

    /** In the pool, the connection could run the next user's begin ahead of this commit. */
    @ParameterizedTest
    @ValueSource(strings = {"one", "two", "operator", "operator-on-a-body"})
    void timeoutsInTheCommitWaitForIt(String timeouts) {
        assertTimesOutCleanly("/timeouts/" + timeouts + "/ID/slow-commit");
        assertThat(Books.withEntry("after slow-commit")).containsExactlyElementsIn(Books.withEntry("slow-commit"));
    }

    @Test
    void aTimeoutEndsTheWaitForAConnectionWhichThenGoesBack() {
        assertTimesOutCleanly("/timeouts/no-connection/ID");
        assertThat(Books.withEntry("starved")).isEmpty();
    }

    private void assertTimesOutCleanly(String path) {
        int id = newIds(1);
        assertThat(customers.ask(path, id).text()).endsWith("timed out");
        assertThat(Books.openTransactions()).isEqualTo(0);
        assertThat(Books.withEntry("late")).contains(id);
        assertThat(connectionsInUse()).isEqualTo(0);
    }

    @Test
    void afterADisconnectTheCleanupHasItsUserAndATransactionOfItsOwn() {
        int first = newIds(50);
        // Quarkus cancels nothing for a client that has left before it calls the endpoint.
        customers.askAndLeaveWhen("/desk/linger/ID", first, 50, () -> handlersAtWork() == 50);
        Customers.waitUntil(() -> handlersAtWork() == 0);
        assertThat(handlersAtWork()).isEqualTo(0);
        assertThat(Books.withEntry("left"))
                .containsExactlyElementsIn(
                        IntStream.range(first, first + 50).boxed().toList());
        assertThat(strangers().stream().limit(5)).isEmpty();
    }
}
