package dev.fermata.internal.primitive;

/** The error for a call that the processor should have replaced. */
public final class NotRewritten {
    private NotRewritten() {}

    public static IllegalStateException call(String operation) {
        return new IllegalStateException(operation + """
                () was called in code that Fermata's annotation processor did not rewrite. Compile with javac and \
                fermata-processor on the processor path. If you do, an editor such as VS Code or Eclipse may have left \
                stale classes of its own in the build's folder: run a clean build. \
                With Maven, add this to maven-compiler-plugin's configuration:
                <annotationProcessorPaths>
                  <path>
                    <groupId>dev.fermata</groupId>
                    <artifactId>fermata-processor</artifactId>
                    <version><!-- that of fermata-runtime --></version>
                  </path>
                </annotationProcessorPaths>""");
    }
}
