package dev.fermata.processor.source;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.lang.model.element.Element;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;
import org.jspecify.annotations.Nullable;

/** One typed file: its text, and the positions, types and symbols of its trees. */
public final class SourceFile {
    private static final Pattern BEFORE_BRACE =
            Pattern.compile("static(?:\\s|//[^\\r\\n]*+|/\\*.*?\\*/)*+", Pattern.DOTALL);

    private final Tools tools;
    private final TreePath root;
    private @Nullable String text;
    private int @Nullable [] lineStarts;

    /** The compiler's services. */
    public record Tools(Trees trees, Types types, Elements elements, CompilerFacts facts, ReturnAdapters adapters) {}

    public SourceFile(Tools tools, CompilationUnitTree unit) {
        this.tools = tools;
        this.root = new TreePath(unit);
    }

    public CompilationUnitTree unit() {
        return root.getCompilationUnit();
    }

    public Trees trees() {
        return tools.trees();
    }

    public Types types() {
        return tools.types();
    }

    public Elements elements() {
        return tools.elements();
    }

    public CompilerFacts facts() {
        return tools.facts();
    }

    /** The adapters that let an {@code @Async} method of this file return the type. There should be just one. */
    public List<Adapter> returnAdapters(TypeMirror type) {
        return tools.adapters().returning(this, type);
    }

    /** Null unless the type has just one adapter, and that is valid. */
    public @Nullable ReturnAdapter returnAdapter(TypeMirror type) {
        List<Adapter> all = returnAdapters(type);
        return all.size() == 1 && all.get(0) instanceof ReturnAdapter adapter ? adapter : null;
    }

    /** The file's name without its folder. */
    public String name() {
        String path = unit().getSourceFile().getName();
        return path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
    }

    public String text() {
        if (text == null) {
            try {
                text = unit().getSourceFile().getCharContent(true).toString();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return text;
    }

    /** Changes what the text reads as, without moving any of it. */
    void overwrite(int position, String replacement) {
        text = new StringBuilder(text())
                .replace(position, position + replacement.length(), replacement)
                .toString();
    }

    public String text(Tree tree) {
        return text().substring(start(tree), end(tree));
    }

    @SuppressWarnings({"deprecation", "removal"}) // What replaces it is new in JDK 27.
    public int start(Tree tree) {
        return (int) trees().getSourcePositions().getStartPosition(unit(), tree);
    }

    @SuppressWarnings({"deprecation", "removal"}) // What replaces it is new in JDK 27.
    public int end(Tree tree) {
        int end = (int) trees().getSourcePositions().getEndPosition(unit(), tree);
        // javac counts the semicolon behind a resource as part of that.
        boolean isName = tree instanceof IdentifierTree || tree instanceof MemberSelectTree;
        return isName && end > 0 && text().startsWith(";", end - 1) ? end - 1 : end;
    }

    /** False for what javac adds by itself, such as the type behind {@code var}. */
    public boolean isWritten(@Nullable Tree tree) {
        return tree != null && start(tree) >= 0 && end(tree) > start(tree);
    }

    /** javac keeps no line map under {@code -g:none}. */
    public int line(int position) {
        int found = Arrays.binarySearch(lineStarts(), position);
        return found >= 0 ? found + 1 : -found - 1;
    }

    public int line(Tree tree) {
        return line(start(tree));
    }

    public int lineStart(int line) {
        return lineStarts()[line - 1];
    }

    /** The white space that starts the line of this position. */
    public String indentationAt(int position) {
        return indentationOf(line(position));
    }

    public String indentationOf(int line) {
        int end = lineStart(line);
        while (text().startsWith(" ", end) || text().startsWith("\t", end)) {
            end++;
        }
        return text().substring(lineStart(line), end);
    }

    /** Where a block's brace stands, after any {@code static} and comments. */
    public int openingBrace(Tree block) {
        Matcher before = BEFORE_BRACE.matcher(text()).region(start(block), end(block));
        return before.lookingAt() ? before.end() : start(block);
    }

    private int[] lineStarts() {
        if (lineStarts == null) {
            String all = text();
            lineStarts = IntStream.rangeClosed(0, all.length())
                    .filter(at -> at == 0
                            || all.charAt(at - 1) == '\n'
                            || (all.charAt(at - 1) == '\r' && !all.startsWith("\n", at)))
                    .toArray();
        }
        return lineStarts;
    }

    public TypeMirror type(Tree tree) {
        return Objects.requireNonNull(trees().getTypeMirror(new TreePath(root, tree)));
    }

    public @Nullable Element element(Tree tree) {
        return trees().getElement(new TreePath(root, tree));
    }

    /** The symbol of a tree that must have one. */
    public Element symbol(Tree tree) {
        return Objects.requireNonNull(element(tree));
    }

    public boolean isConstant(Tree tree) {
        return facts().constantValue(tree) != null;
    }

    /** Whether a loop with this condition never ends by itself. */
    public boolean isAlwaysTrue(@Nullable Tree condition) {
        return condition == null || Integer.valueOf(1).equals(facts().constantValue(condition));
    }
}
