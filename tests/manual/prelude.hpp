#pragma once

// What the manual's samples take for granted.

#include <cassert>
#include <chrono>
#include <cstdio>

#include <dynpool/pool.hpp>

using namespace std::chrono_literals;

#ifdef SAMPLES_HAVE_A_HOST

#include <prometheus/exposer.h>
#include <signal.h>

#include <boost/asio/bind_executor.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/strand.hpp>

#include <dynpool/admin_server.hpp>
#include <dynpool/httplib.hpp>

namespace asio = boost::asio;

extern dynpool::AdminServer admin;
extern dynpool::Pool orders;
extern httplib::Server server;
extern prometheus::Exposer exposer;

void charge();
void send_receipt();
void start_serving(dynpool::Pool& pool);
void stop_serving();

#endif
