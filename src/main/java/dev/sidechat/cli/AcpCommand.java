package dev.sidechat.cli;

import dev.sidechat.acp.AcpProxy;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code sidechat acp}. */
@Command(
    name = "acp",
    customSynopsis = "sidechat acp [OPTIONS] -- AGENT [ARG...]",
    description = {
      "Stand between an ACP editor and its agent, adding /btw, /side and /note.",
      "Questions go to the running server; the options say how to answer when there is none."
    })
final class AcpCommand implements Callable<Integer> {
  /** As a shell exits when it cannot find a command. */
  private static final int NO_AGENT = 127;

  private static final long GRACE_SECONDS = 3;

  @Mixin private AnswerOptions options = new AnswerOptions();

  @Parameters(arity = "1..*", paramLabel = "AGENT", description = "The agent and its arguments.")
  private List<String> agentCommand = List.of();

  @Override
  public Integer call() throws InterruptedException {
    Process agent;
    try {
      agent =
          new ProcessBuilder(agentCommand).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    } catch (IOException e) {
      System.err.println("sidechat: " + e.getMessage() + ". Check the command after --.");
      return NO_AGENT;
    }
    CountDownLatch ended = new CountDownLatch(1);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(agent, ended)));
    // Standard output is the editor's wire, so nothing else may print to it.
    System.setOut(System.err);
    try (StandingLink link = new StandingLink(options)) {
      return new AcpProxy(
              new FileOutputStream(FileDescriptor.out),
              link,
              System.getenv(),
              options.stateDir.path(),
              InstantSource.system(),
              options.btw)
          .relay(System.in, agent);
    } finally {
      ended.countDown();
    }
  }

  /** Passes a signal on, and lets the agent's last lines through. */
  private static void stop(Process agent, CountDownLatch ended) {
    agent.toHandle().destroy();
    try {
      if (!ended.await(GRACE_SECONDS, TimeUnit.SECONDS)) {
        agent.toHandle().destroyForcibly();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
