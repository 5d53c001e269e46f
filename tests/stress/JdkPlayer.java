import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import java.util.concurrent.locks.LockSupport;

/** Plays the steps of scenario.hpp on a ThreadPoolExecutor, and prints the view after each. */
final class JdkPlayer {
  /** A task that runs until it is told how to end. */
  private final class Puppet {
    final FutureTask<Void> future = new FutureTask<>(this::run, null);
    volatile String fate = "waiting";
    volatile String ending;
    volatile Thread runner;

    void run() {
      if (Thread.currentThread() == player) {
        fate = "caller_runs";
        return;
      }
      runner = Thread.currentThread();
      fate = "running";
      while (ending == null) {
        LockSupport.park(this);
        if (Thread.interrupted()) fate = "signalled";
      }
      fate = ending;
      if (ending.equals("failed")) throw new IllegalStateException("as told");
    }

    void end(String how) {
      ending = how;
      LockSupport.unpark(runner);
    }

    boolean isOnItsWay() {
      return ending != null ? !future.isDone() : fate.equals("waiting") && !isQueued();
    }

    boolean isQueued() {
      return pool.getQueue().contains(future);
    }
  }

  private static final long PATIENCE = TimeUnit.SECONDS.toNanos(30);
  private static final long FOR_EVER = TimeUnit.DAYS.toNanos(1);

  private final Thread player = Thread.currentThread();
  private final List<Thread> threads = new CopyOnWriteArrayList<>();
  private final List<Puppet> tasks = new ArrayList<>();
  private final ThreadPoolExecutor pool;
  private RejectedExecutionHandler policy;
  private int lost;

  private JdkPlayer(int capacity) {
    BlockingQueue<Runnable> queue =
        capacity == 0 ? new SynchronousQueue<>() : new ArrayBlockingQueue<>(capacity);
    pool =
        new ThreadPoolExecutor(
            1, 1, FOR_EVER, TimeUnit.NANOSECONDS, queue, this::newThread, this::onRejected);
  }

  public static void main(String[] arguments) throws IOException {
    var script = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    JdkPlayer player = null;
    for (String line = script.readLine(); line != null; line = script.readLine()) {
      List<String> step = List.of(line.split(" "));
      if (player == null) player = new JdkPlayer(Integer.parseInt(step.get(3)));
      if (line.equals("end")) {
        player.pool.shutdownNow();
        player.tasks.forEach(task -> task.end("done"));
        player = null;
      } else {
        player.apply(step);
        System.out.println(player.viewAtRest());
      }
    }
  }

  private Thread newThread(Runnable body) {
    var thread = new Thread(body);
    thread.setDaemon(true);
    threads.add(thread);
    return thread;
  }

  /** Applies the JDK's own policy, and notes which tasks that made vanish. */
  private void onRejected(Runnable refused, ThreadPoolExecutor executor) {
    lost++;
    String reason = pool.isShutdown() ? "shutdown" : "saturated";
    Puppet newcomer = tasks.get(tasks.size() - 1);
    List<Puppet> queued = tasks.stream().filter(Puppet::isQueued).toList();
    try {
      policy.rejectedExecution(refused, executor);
    } catch (RejectedExecutionException thrown) {
      newcomer.fate = "!" + reason;
    }
    if (newcomer.isOnItsWay()) newcomer.fate = reason;
    queued.stream().filter(Puppet::isOnItsWay).forEach(task -> task.fate = "evicted");
  }

  private void apply(List<String> step) {
    switch (step.get(0)) {
      case "configure" -> configure(step);
      case "submit" -> {
        tasks.add(new Puppet());
        pool.execute(taskOf(step).future);
      }
      case "finish" -> taskOf(step).end("done");
      case "fail" -> taskOf(step).end("failed");
      case "cancel" -> {
        if (taskOf(step).future.cancel(false)) taskOf(step).fate = "cancelled";
        lost++;
      }
      case "prestart" -> pool.prestartAllCoreThreads();
      case "shutdown" -> pool.shutdown();
      case "shutdown_now" -> {
        List<Runnable> left = pool.shutdownNow();
        lost += left.size();
        tasks.stream().filter(task -> left.contains(task.future)).forEach(t -> t.fate = "shutdown");
      }
      default -> throw new IllegalArgumentException("unknown step: " + step);
    }
  }

  private Puppet taskOf(List<String> step) {
    return tasks.get(Integer.parseInt(step.get(1)));
  }

  private void configure(List<String> step) {
    int core = Integer.parseInt(step.get(1));
    int max = Integer.parseInt(step.get(2));
    // Each setter checks against the other's present value.
    if (max < pool.getCorePoolSize()) pool.setCorePoolSize(core);
    pool.setMaximumPoolSize(max);
    pool.setCorePoolSize(core);
    pool.setKeepAliveTime(step.contains("no_keep_alive") ? 1 : FOR_EVER, TimeUnit.NANOSECONDS);
    pool.allowCoreThreadTimeOut(step.contains("allow_core_timeout"));
    policy =
        switch (step.get(4)) {
          case "abort" -> new ThreadPoolExecutor.AbortPolicy();
          case "caller_runs" -> new ThreadPoolExecutor.CallerRunsPolicy();
          case "discard" -> new ThreadPoolExecutor.DiscardPolicy();
          case "discard_oldest" -> new ThreadPoolExecutor.DiscardOldestPolicy();
          default -> throw new IllegalArgumentException("unknown policy: " + step);
        };
  }

  /** It is not told what to expect, so it waits until no thread has anything left to do. */
  private String viewAtRest() {
    long deadline = System.nanoTime() + PATIENCE;
    while (System.nanoTime() < deadline) {
      if (isAtRest()) {
        String view = view();
        if (isAtRest() && view.equals(view())) return view;
      }
      LockSupport.parkNanos(20_000);
    }
    throw new IllegalStateException("never at rest: " + view());
  }

  private boolean isAtRest() {
    threads.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
    return tasks.stream().noneMatch(Puppet::isOnItsWay) && threads.stream().allMatch(this::sleeps);
  }

  private boolean sleeps(Thread thread) {
    if (thread.isInterrupted()) return false;
    Thread.State state = thread.getState();
    Object blocker = LockSupport.getBlocker(thread);
    if (blocker instanceof Puppet) return state == Thread.State.WAITING;
    boolean waitsForTask = blocker != null && !(blocker instanceof AbstractQueuedSynchronizer);
    boolean waitsLong =
        state == Thread.State.WAITING
            || (state == Thread.State.TIMED_WAITING
                && pool.getKeepAliveTime(TimeUnit.NANOSECONDS) == FOR_EVER);
    return waitsForTask && waitsLong && pool.getQueue().isEmpty() && !pool.isShutdown();
  }

  private String view() {
    var line = new StringBuilder();
    line.append("threads=").append(pool.getPoolSize());
    line.append(" largest=").append(pool.getLargestPoolSize());
    line.append(" active=").append(pool.getActiveCount());
    line.append(" queued=").append(pool.getQueue().size());
    line.append(" ran=").append(pool.getCompletedTaskCount());
    line.append(" lost=").append(lost);
    line.append(" terminated=").append(pool.isTerminated());
    for (int task = 0; task < tasks.size(); task++) {
      line.append(' ').append(task).append(':').append(tasks.get(task).fate);
    }
    return line.toString();
  }
}
