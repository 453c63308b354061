package example.support;

import static com.google.common.collect.MoreCollectors.onlyElement;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** The Fermata under test: its artifacts and its manual. */
public final class Fermata {
    public static final Path CHECKOUT = Path.of(System.getProperty("fermata.checkout"));
    public static final String VERSION = System.getProperty("fermata.version");

    /** The local Maven repository of the integration tests. */
    public static final Path REPOSITORY = Path.of(System.getProperty("maven.repository"));

    /** What the manual's first program prints. */
    public static final String BREAKFAST = "[tea, toast]";

    private Fermata() {}

    public static Path jar(String module) {
        return jar(REPOSITORY, module, "");
    }

    public static Path jar(Path repository, String module, String suffix) {
        String name = "fermata-" + module;
        return repository.resolve(Path.of("dev", "fermata", name, VERSION, name + "-" + VERSION + suffix + ".jar"));
    }

    public static String runtimePath() {
        return jar("runtime") + ":" + jar("annotations");
    }

    /** The manual's first program. */
    public static String breakfast() throws IOException {
        return snippet("docs/start.md", "class Breakfast");
    }

    /** The one block of code on the page that has this text. */
    public static String snippet(String page, String text) throws IOException {
        return Pattern.compile("(?s)```\\w+\n(.*?)```")
                .matcher(Files.readString(CHECKOUT.resolve(page)))
                .results()
                .map(block -> block.group(1))
                .filter(block -> block.contains(text))
                .collect(onlyElement());
    }
}
